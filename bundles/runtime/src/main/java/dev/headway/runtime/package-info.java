/** Starts the roles of a process. */
@Export
package dev.headway.runtime;

import org.osgi.annotation.bundle.Export;
