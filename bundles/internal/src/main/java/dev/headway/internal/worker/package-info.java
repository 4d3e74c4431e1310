/** The protocol between the JobTracker and its workers. */
@Export
package dev.headway.internal.worker;

import org.osgi.annotation.bundle.Export;
