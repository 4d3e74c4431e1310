/** Users and tokens in /api/v1. */
@Export
package dev.headway.api.user;

import org.osgi.annotation.bundle.Export;
