/** Reads and writes the records of /api/v1. */
@Export
package dev.headway.api.json;

import org.osgi.annotation.bundle.Export;
