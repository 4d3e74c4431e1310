/** Files, hashes and certificates. */
@Export
package dev.headway.internal.io;

import org.osgi.annotation.bundle.Export;
