/** Runs, jobs, tasks and logs in /api/v1. */
@Export
package dev.headway.api.run;

import org.osgi.annotation.bundle.Export;
