/** Projects in /api/v1. */
@Export
package dev.headway.api.project;

import org.osgi.annotation.bundle.Export;
