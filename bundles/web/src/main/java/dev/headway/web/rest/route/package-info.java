/** What a bundle needs in order to add operations to /api/v1. */
@Export
package dev.headway.web.rest.route;

import org.osgi.annotation.bundle.Export;
