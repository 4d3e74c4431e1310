/** The interface between the worker and whatever runs its attempts. */
@Export
package dev.headway.tasktracker.launch;

import org.osgi.annotation.bundle.Export;
