/** Authenticates requests by password, login session or API token. */
@Export
package dev.headway.auth.login;

import org.osgi.annotation.bundle.Export;
