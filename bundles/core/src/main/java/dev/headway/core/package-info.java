/** The settings of a process, refusals, and times and durations as people write them. */
@Export
@Version("1.1.0")
package dev.headway.core;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
