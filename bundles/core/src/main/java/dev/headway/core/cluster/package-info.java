/** The queues and pools that a scheduler plug-in is given. */
@Export
@Version("1.1.0")
package dev.headway.core.cluster;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
