/** Users and their rights, and the extension point for user directories. */
@Export
@Version("1.1.0")
package dev.headway.core.user;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
