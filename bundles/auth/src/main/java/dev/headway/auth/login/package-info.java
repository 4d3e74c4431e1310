/** Finds out who has sent a request. */
@Export
package dev.headway.auth.login;

import org.osgi.annotation.bundle.Export;
