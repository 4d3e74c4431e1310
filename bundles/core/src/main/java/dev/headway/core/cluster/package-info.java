/** The cluster configuration, such as queues and pools, that is passed to a scheduler plug-in. */
@Export
@Version("1.1.0")
package dev.headway.core.cluster;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
