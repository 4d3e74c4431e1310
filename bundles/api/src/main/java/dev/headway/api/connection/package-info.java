/** The records of the routes for connections. */
@Export
package dev.headway.api.connection;

import org.osgi.annotation.bundle.Export;
