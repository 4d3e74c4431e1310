/** The plug-in point for job types. A job type describes work; the TaskTracker runs it. */
@Export
@Version("1.1.0")
package dev.headway.core.jobtype;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
