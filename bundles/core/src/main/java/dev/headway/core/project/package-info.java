/** Projects: what their files define, and the services that read and keep them. */
@Export
@Version("1.1.0")
package dev.headway.core.project;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
