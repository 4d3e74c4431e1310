/** The plug-in point for checks of projects, and the definitions that they are given. */
@Export
@Version("1.1.0")
package dev.headway.core.project;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
