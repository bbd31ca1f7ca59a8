warpix_test(channels warpix cpu cuda)
warpix_test(channels_refusals warpix cpu cuda)
