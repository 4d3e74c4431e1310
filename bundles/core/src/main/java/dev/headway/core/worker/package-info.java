/** The descriptions of workers and the ids of runs and tasks that a scheduler plug-in receives. */
@Export
@Version("1.1.0")
package dev.headway.core.worker;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
