/** The overview in /api/v1. */
@Export
package dev.headway.api.overview;

import org.osgi.annotation.bundle.Export;
