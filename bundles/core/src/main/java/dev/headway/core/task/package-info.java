/** Plans, by which a job type divides a job into tasks. */
@Export
@Version("1.0.0")
package dev.headway.core.task;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
