/** The logs of runs and jobs, and the context of the log of the process. */
@Export
package dev.headway.internal.log;

import org.osgi.annotation.bundle.Export;
