/** The extension point for the conditions that a schedule's tick waits for. */
@Export
@Version("1.1.0")
package dev.headway.core.trigger;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
