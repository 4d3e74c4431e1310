/** All that a user can ask of the server. */
@Export
package dev.headway.application;

import org.osgi.annotation.bundle.Export;
