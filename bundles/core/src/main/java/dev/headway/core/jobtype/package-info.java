/**
 * The extension point for job types. A job type describes the commands of an attempt, and the
 * worker runs them.
 */
@Export
@Version("1.1.0")
package dev.headway.core.jobtype;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
