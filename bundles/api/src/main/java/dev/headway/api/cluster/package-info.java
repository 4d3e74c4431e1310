/** Workers, queues, pools and restores in /api/v1. */
@Export
package dev.headway.api.cluster;

import org.osgi.annotation.bundle.Export;
