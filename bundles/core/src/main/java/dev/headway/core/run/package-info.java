/** The status of a run, and the time that it stands for. */
@Export
@Version("1.1.0")
package dev.headway.core.run;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
