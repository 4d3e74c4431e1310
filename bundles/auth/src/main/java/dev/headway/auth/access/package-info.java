/** Identifies the caller whose rights are checked. */
@Export
package dev.headway.auth.access;

import org.osgi.annotation.bundle.Export;
