/** The connections that admins keep for jobs. */
@Export
package dev.headway.internal.connection;

import org.osgi.annotation.bundle.Export;
