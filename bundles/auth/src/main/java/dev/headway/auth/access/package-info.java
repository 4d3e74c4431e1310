/** Checks the rights of a caller. */
@Export
package dev.headway.auth.access;

import org.osgi.annotation.bundle.Export;
