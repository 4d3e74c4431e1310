/** Leadership, backups and what admins ask of a cluster. */
@Export
package dev.headway.internal.cluster;

import org.osgi.annotation.bundle.Export;
