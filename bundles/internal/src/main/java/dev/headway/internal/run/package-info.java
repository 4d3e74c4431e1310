/** Runs as clients see them. Times are epoch milliseconds, and -1 when unset. */
@Export
package dev.headway.internal.run;

import org.osgi.annotation.bundle.Export;
