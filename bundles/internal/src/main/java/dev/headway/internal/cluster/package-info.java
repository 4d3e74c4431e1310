/** Leader election, backups and the administration of a cluster. */
@Export
package dev.headway.internal.cluster;

import org.osgi.annotation.bundle.Export;
