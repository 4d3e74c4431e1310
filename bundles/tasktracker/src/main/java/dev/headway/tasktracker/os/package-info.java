/** The facilities of the operating system that the worker uses. */
@Export
package dev.headway.tasktracker.os;

import org.osgi.annotation.bundle.Export;
