/** Figures that are computed from stored runs. Times are epoch milliseconds, and -1 when unset. */
@Export
package dev.headway.internal.history;

import org.osgi.annotation.bundle.Export;
