/** The status of a run, what started it, and the logical time that it is for. */
@Export
@Version("1.1.0")
package dev.headway.core.run;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
