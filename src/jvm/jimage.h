/* lib/modules, the file in which a JDK or JRE of version 9 or later keeps its classes. */
#pragma once

#include <glib.h>

/* A slice of the image. NULL if it lacks the class, holds it compressed, or is no image. */
GBytes *jimage_find_class(GBytes *image, const char *class_name);
