/** Plans, with which a job type divides one job into many tasks that run across the cluster. */
@Export
@Version("1.1.0")
package dev.headway.core.task;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
