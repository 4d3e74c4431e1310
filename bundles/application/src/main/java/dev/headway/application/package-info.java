/** The application layer, with every operation that a user can request from the server. */
@Export
package dev.headway.application;

import org.osgi.annotation.bundle.Export;
