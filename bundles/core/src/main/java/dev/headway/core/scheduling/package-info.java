/** The extension point for schedulers, which decide which waiting task gets a free slot. */
@Export
@Version("1.1.0")
package dev.headway.core.scheduling;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
