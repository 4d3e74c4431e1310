/** What the worker and the built-in job types share beyond the plug-in API. */
@Export
package dev.headway.internal.jobtype;

import org.osgi.annotation.bundle.Export;
