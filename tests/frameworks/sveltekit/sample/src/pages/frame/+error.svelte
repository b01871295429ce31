<p>no</p>
