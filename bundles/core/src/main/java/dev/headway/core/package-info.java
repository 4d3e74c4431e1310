/** What every part of Headway shares: its settings and its way of saying no. */
@Export
@Version("1.1.0")
package dev.headway.core;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
