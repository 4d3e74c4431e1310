/** Runs, and what a client may ask about them. Times are epoch milliseconds, -1 when unset. */
@Export
@Version("1.1.0")
package dev.headway.core.run;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
