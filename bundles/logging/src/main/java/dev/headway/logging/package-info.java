/** The log of the process itself. */
@Export
package dev.headway.logging;

import org.osgi.annotation.bundle.Export;
