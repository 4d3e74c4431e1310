/** The error reply of /api/v1. */
@Export
package dev.headway.api;

import org.osgi.annotation.bundle.Export;
