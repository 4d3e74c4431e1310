/** A clock that withstands jumps of the machine's, and durations that leave such jumps out. */
@Export
@Version("1.0.0")
package dev.headway.core.time;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
