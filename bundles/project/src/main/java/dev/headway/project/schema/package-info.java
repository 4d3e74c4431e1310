/** The JSON Schema of .flow files, with which editors complete and check them. */
package dev.headway.project.schema;
