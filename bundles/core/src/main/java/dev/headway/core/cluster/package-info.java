/**
 * Several machines as one site: who leads, what admins have decided about workers and queues, and
 * backups.
 */
@Export
@Version("1.1.0")
package dev.headway.core.cluster;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
