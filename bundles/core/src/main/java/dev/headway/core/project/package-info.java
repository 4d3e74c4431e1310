/**
 * The extension point for project validators, and the parsed project definitions that they receive.
 */
@Export
@Version("1.1.0")
package dev.headway.core.project;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
