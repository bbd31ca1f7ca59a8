target_sources(warpix_doctor PRIVATE
               html.c html_buffers.c html_style.c html_timeline.c json.c markup.c text.c wording.c)
