/** What a scheduler plug-in is told of workers and tasks. */
@Export
@Version("1.1.0")
package dev.headway.core.worker;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
